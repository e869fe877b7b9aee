/** The commands for the configuration and for tokens. */
@NullMarked
package dev.candor.cli.admin;

import org.jspecify.annotations.NullMarked;
