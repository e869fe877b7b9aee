/** Programs on this machine. */
@NullMarked
package dev.candor.slurm.process;

import org.jspecify.annotations.NullMarked;
