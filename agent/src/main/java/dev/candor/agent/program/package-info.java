/** Runs the machine's own tools, briefly, for their answers. */
@NullMarked
package dev.candor.agent.program;

import org.jspecify.annotations.NullMarked;
