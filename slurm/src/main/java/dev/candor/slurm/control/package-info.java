/** scancel and scontrol. */
@NullMarked
package dev.candor.slurm.control;

import org.jspecify.annotations.NullMarked;
