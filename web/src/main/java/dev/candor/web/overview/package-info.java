/** The first page. */
@NullMarked
package dev.candor.web.overview;

import org.jspecify.annotations.NullMarked;
