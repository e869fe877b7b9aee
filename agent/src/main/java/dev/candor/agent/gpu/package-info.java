/** Which GPUs the node offers, and how a task is told its own. */
@NullMarked
package dev.candor.agent.gpu;

import org.jspecify.annotations.NullMarked;
