/** Slurm's batch scripts and accounting records. */
@NullMarked
package dev.candor.importers.slurm;

import org.jspecify.annotations.NullMarked;
