/* Keeps together the code that finds the shortest route through a large map, by moving away what other jobs need.
 *
 * Linux maps a program's file in pieces of 64 KiB and more. Left to itself, the linker spreads the few functions that one
 * job runs over half of the pieces, and they take more memory than the search does.
 *
 * A pattern names a crate or a module as symbols do, after its length. The first pattern that fits counts, and what none
 * fits stays in `.text`. A pattern that is missing or out of date costs only memory.
 */
SECTIONS {
  .text.solving : {
    /* The compiler keeps one of each set of equal helpers, under the name of any of its users. */
    *(.text*7raw_vec* .text*4core3str* .text*4sync* .text*13drop_in_place*5alloc* .text*7Display3fmt*)
    *(.text*4read6source* .text*4read6reader* .text*4read5sheet* .text*4read5array* .text*4read5lines*)
    *(.text*4read6stream* .text*4read12stream_bytes* .text*8commands5named* .text*8commands5solve*)
    *(.text*6search4game* .text*6search5plain* .text*6search5steps* .text*6search5space*)
  }
  .text.other : {
    /* Other forms, searches and commands. */
    *(.text*8mazewalk4read* .text*5guess6cutter* .text*11encoding_rs* .text*8mazewalk6search* .text*8generate*)
    *(.text*8commands* .text*10num_bigint* .text*10serde_json* .text*4sha1* .text*4sha2* .text*3md5*)
    *(.text*ratatui* .text*9crossterm* .text*7kasuari* .text*9indicatif* .text*13clap_complete* .text*11clap_mangen*)
    /* Programs. */
    *(.text*15mazewalk_binary* .text*8mazewalk5trial* .text*7program* .text*8iced_x86* .text*12cpp_demangle*)
    *(.text*8cafebabe* .text*10wasmparser* .text*_3zip* .text*3tar* .text*11miniz_oxide* .text*6object*)
    /* Pictures, read and drawn. */
    *(.text*7picture* .text*6pixels* .text*8mazewalk4draw* .text*8mazewalk5trace*)
    *(.text*5image* .text*9imageproc* .text*9zune_jpeg* .text*10image_webp* .text*3png* .text*3gif* .text*8fdeflate*)
    /* Backtraces. */
    *(.text*9addr2line* .text*5gimli* .text*14rustc_demangle*)
  }
} INSERT AFTER .text;
