/** Slurm's commands, on Candor's public API. */
@NullMarked
package dev.candor.slurm;

import org.jspecify.annotations.NullMarked;
