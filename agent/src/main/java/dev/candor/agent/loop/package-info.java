/** The thread that owns the agent's state. */
@NullMarked
package dev.candor.agent.loop;

import org.jspecify.annotations.NullMarked;
