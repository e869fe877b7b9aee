/** Starts and stops a server: its data folder, its socket, and the parts beneath. */
@NullMarked
package dev.candor.server;

import org.jspecify.annotations.NullMarked;
