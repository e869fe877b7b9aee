/** What an agent and the server say to each other. */
@NullMarked
package dev.candor.model.protocol;

import org.jspecify.annotations.NullMarked;
