/** The replay command. */
@NullMarked
package dev.candor.cli.replay;

import org.jspecify.annotations.NullMarked;
