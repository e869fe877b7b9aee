/** What every command shares: its surroundings, its input files and its ways to fail. */
@NullMarked
package dev.candor.cli.command;

import org.jspecify.annotations.NullMarked;
