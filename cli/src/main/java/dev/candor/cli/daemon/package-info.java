/** The commands that run a server, an agent or both until they are stopped. */
@NullMarked
package dev.candor.cli.daemon;

import org.jspecify.annotations.NullMarked;
