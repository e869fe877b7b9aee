/** Tasks' output, fetched as it grows and passed on. */
@NullMarked
package dev.candor.cli.output;

import org.jspecify.annotations.NullMarked;
