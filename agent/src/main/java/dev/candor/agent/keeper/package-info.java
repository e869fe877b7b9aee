/** The process that is the parent of the tasks, and outlives the agent. It needs only the JDK. */
@NullMarked
package dev.candor.agent.keeper;

import org.jspecify.annotations.NullMarked;
