/** Steps on a node: the keeper's side of them, and the line between it and the agent. */
@NullMarked
package dev.candor.agent.step;

import org.jspecify.annotations.NullMarked;
