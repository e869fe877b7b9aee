/** DUCC's classes, node pools and users. */
@NullMarked
package dev.candor.importers.ducc;

import org.jspecify.annotations.NullMarked;
