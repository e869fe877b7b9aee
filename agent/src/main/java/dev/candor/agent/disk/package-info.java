/** What the agent keeps in files. */
@NullMarked
package dev.candor.agent.disk;

import org.jspecify.annotations.NullMarked;
