/* Code that a plain solve never runs, kept apart from the rest. See build.rs. */
SECTIONS {
  .text.rare : {
    *(.text.*zune_* .text.*5image* .text.*image..* .text.*3png* .text.*3gif* .text.*weezl* .text.*deflate*)
    *(.text.*miniz_oxide* .text.*lzma_rs* .text.*iced_x86* .text.*6object* .text.*object..* .text.*gimli*)
    *(.text.*addr2line* .text.*rustc_demangle* .text.*num_bigint* .text.*encoding_rs* .text.*serde_json*)
    *(.text.*ratatui* .text.*crossterm* .text.*indicatif* .text.*clap_complete* .text.*clap_mangen*)
    *(.text.*clap_builder*output* .text.*clap_builder*error* .text.*slice4sort*stable* .text.*slice4sort*network*)
    *(.text.*mazewalk*program* .text.*mazewalk?draw* .text.*mazewalk..draw* .text.*read*drawing*)
    *(.text.*mazewalk*trace* .text.*mazewalk*generate*)
    *(.text.*mazewalk*picture* .text.*mazewalk*literal* .text.*mazewalk*listing* .text.*mazewalk*layout*)
    *(.text.*mazewalk*read*rows* .text.*mazewalk*read*numbers* .text.*mazewalk*cutter* .text.*mazewalk*texture*)
    *(.text.*mazewalk*frontier* .text.*mazewalk*bounded* .text.*mazewalk*endings* .text.*mazewalk*commands*play*)
    *(.text.*search*octile* .text.*search*cheapest* .text.*search*every* .text.*search*graph* .text.*search*walker*)
    *(.text.*search*usable* .text.*search*corridors* .text.*maze*explain* .text.*maze*scan* .text.*logos*)
  }
} INSERT AFTER .text;
