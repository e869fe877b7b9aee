/** The Candor file that is being written. */
@NullMarked
package dev.candor.importers.draft;

import org.jspecify.annotations.NullMarked;
