/** What tasks hold and do not use. */
@NullMarked
package dev.candor.model.waste;

import org.jspecify.annotations.NullMarked;
