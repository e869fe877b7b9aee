/** The commands that submit, show and steer jobs. */
@NullMarked
package dev.candor.cli.jobs;

import org.jspecify.annotations.NullMarked;
