/** The real scheduler on a virtual clock, with pretend nodes and tasks. */
@NullMarked
package dev.candor.simulator;

import org.jspecify.annotations.NullMarked;
