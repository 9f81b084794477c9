@NullMarked
package io.coldvac.service;

import org.jspecify.annotations.NullMarked;
