/** {@code candor run}: submits jobs, and tells their story as it happens. */
@NullMarked
package dev.candor.cli.run;

import org.jspecify.annotations.NullMarked;
