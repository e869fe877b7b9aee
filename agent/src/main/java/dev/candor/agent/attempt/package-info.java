/** The attempts of this node, from the order to launch until the result is committed. */
@NullMarked
package dev.candor.agent.attempt;

import org.jspecify.annotations.NullMarked;
