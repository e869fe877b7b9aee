/** The commands that work inside a running task. */
@NullMarked
package dev.candor.cli.steps;

import org.jspecify.annotations.NullMarked;
