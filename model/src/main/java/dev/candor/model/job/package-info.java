/** Jobs: what is asked, and how it stands. */
@NullMarked
package dev.candor.model.job;

import org.jspecify.annotations.NullMarked;
