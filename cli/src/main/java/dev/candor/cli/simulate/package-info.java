/** The simulate command. */
@NullMarked
package dev.candor.cli.simulate;

import org.jspecify.annotations.NullMarked;
