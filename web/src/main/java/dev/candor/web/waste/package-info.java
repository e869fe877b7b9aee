/** The page of what is held and not used. */
@NullMarked
package dev.candor.web.waste;

import org.jspecify.annotations.NullMarked;
