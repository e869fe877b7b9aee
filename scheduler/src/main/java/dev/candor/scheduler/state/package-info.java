/** All of the state in one place, and its way to the store and back. */
@NullMarked
package dev.candor.scheduler.state;

import org.jspecify.annotations.NullMarked;
