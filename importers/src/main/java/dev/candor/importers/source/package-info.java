/** The settings of a foreign file, and the account of what became of each. */
@NullMarked
package dev.candor.importers.source;

import org.jspecify.annotations.NullMarked;
