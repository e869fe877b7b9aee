/** What lets the ranks of an MPI program find each other. */
@NullMarked
package dev.candor.slurm.mpi;

import org.jspecify.annotations.NullMarked;
