/** squeue, sacct, sinfo, and what tools ask of sacctmgr and sshare. */
@NullMarked
package dev.candor.slurm.report;

import org.jspecify.annotations.NullMarked;
