/** The arithmetic of resources, on arrays instead of names. */
@NullMarked
package dev.candor.scheduler.room;

import org.jspecify.annotations.NullMarked;
