/** Text for people on a terminal, and plain lines for a pipe. */
@NullMarked
package dev.candor.cli.terminal;

import org.jspecify.annotations.NullMarked;
