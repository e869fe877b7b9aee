/** What all of Slurm's commands share: their surroundings, options, errors and words. */
@NullMarked
package dev.candor.slurm.command;

import org.jspecify.annotations.NullMarked;
