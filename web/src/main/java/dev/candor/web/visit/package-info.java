/** What a page may ask of the request and of the API. */
@NullMarked
package dev.candor.web.visit;

import org.jspecify.annotations.NullMarked;
