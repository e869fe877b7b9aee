/** The changes of state, by subject. */
@NullMarked
package dev.candor.scheduler.control;

import org.jspecify.annotations.NullMarked;
