/** The {@code candor} command. */
@NullMarked
package dev.candor.cli;

import org.jspecify.annotations.NullMarked;
