/** Which GPUs the node offers, how a task is told its own, and their use and health. */
@NullMarked
package dev.candor.agent.gpu;

import org.jspecify.annotations.NullMarked;
