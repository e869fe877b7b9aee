/** The commands that stop, signal and requeue jobs and their tasks. */
@NullMarked
package dev.candor.cli.control;

import org.jspecify.annotations.NullMarked;
