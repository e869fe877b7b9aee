/** The cluster's time, which no step of a clock moves. */
@NullMarked
package dev.candor.server.time;

import org.jspecify.annotations.NullMarked;
