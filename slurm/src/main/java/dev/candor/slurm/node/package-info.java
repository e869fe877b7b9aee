/** The tasks of a step on one node, and the way to those on another. */
@NullMarked
package dev.candor.slurm.node;

import org.jspecify.annotations.NullMarked;
