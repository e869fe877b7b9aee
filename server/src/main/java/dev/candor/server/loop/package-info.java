/** The one thread that decides, and the commit that everything it decides waits for. */
@NullMarked
package dev.candor.server.loop;

import org.jspecify.annotations.NullMarked;
