/** Gives Slurm's commands this process to run in. */
@NullMarked
package dev.candor.cli.slurm;

import org.jspecify.annotations.NullMarked;
