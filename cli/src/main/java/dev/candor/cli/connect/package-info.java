/** Finding the server, and what the commands that talk to it share. */
@NullMarked
package dev.candor.cli.connect;

import org.jspecify.annotations.NullMarked;
