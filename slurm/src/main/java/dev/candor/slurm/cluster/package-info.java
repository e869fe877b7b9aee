/** The cluster and its jobs, as Slurm would describe them. */
@NullMarked
package dev.candor.slurm.cluster;

import org.jspecify.annotations.NullMarked;
