/** The connection to the server. */
@NullMarked
package dev.candor.agent.link;

import org.jspecify.annotations.NullMarked;
