package io.coldvac.engine.wal.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import java.util.List;
import org.junit.jupiter.api.Test;

class PageHoleTest {
    private static Page page(int specialBytes, int lower, int upper) {
        Page page = Page.allocate();
        page.initialize(specialBytes);
        page.bytes().asSlice(Page.HEADER_BYTES).fill((byte) 1);
        page.setLower(lower);
        page.setUpper(upper);
        return page;
    }

    @Test
    void theGapOfAnOrdinaryPageIsLeftOutWhateverItHolds() {
        assertThat(PageHole.of(page(0, 24, 8192), ForkType.MAIN, 0)).isEqualTo(new PageHole(24, 8168));
        assertThat(PageHole.of(page(16, 100, 4000), ForkType.MAIN, 7)).isEqualTo(new PageHole(100, 3900));
    }

    @Test
    void mapsKeepTheirContents() {
        for (ForkType fork : List.of(ForkType.VISIBILITY_MAP, ForkType.FREE_SPACE_MAP)) {
            Page page = page(0, 24, 8192);
            assertThat(PageHole.of(page, fork, 1).length()).isZero();
            page.bytes().asSlice(40, 16).fill((byte) 0);
            page.bytes().asSlice(1001, 5000).fill((byte) 0);
            assertThat(PageHole.of(page, fork, 1)).isEqualTo(new PageHole(1008, 4992));
        }
    }

    @Test
    void indexPagesThatNeverSetTheirLowerBoundKeepTheirContents() {
        assertThat(PageHole.of(page(16, 24, 8176), ForkType.MAIN, 0).length()).isZero();
        assertThat(PageHole.of(page(16, 48, 8176), ForkType.MAIN, 0).length()).isZero();
        assertThat(PageHole.of(page(8, 24, 8184), ForkType.MAIN, 9).length()).isZero();
    }

    @Test
    void aNewPageShrinksToItsHeader() {
        assertThat(PageHole.of(Page.allocate(), ForkType.MAIN, 3)).isEqualTo(new PageHole(24, 8168));
    }
}
