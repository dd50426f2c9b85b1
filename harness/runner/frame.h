/*
 * A frame is four magic bytes, a type byte, a 32-bit payload length, the payload, and a CRC-32 of
 * everything after the magic. Integers are little-endian. Output between frames is log text.
 */
#ifndef PQRV_FRAME_H
#define PQRV_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FRAME_CRC_POLYNOMIAL 0xedb88320u

enum frame_type { FRAME_HELLO = 1, FRAME_CALL, FRAME_REPLY, FRAME_FAULT };

/* A payload is a fixed-size head and a body, kept apart so that neither needs copying. */
void frame_send(enum frame_type type, const void *head, size_t head_bytes, const void *body,
                size_t body_bytes);

/* Where a body goes that is smaller than the room for it. */
enum body_place { BODY_AT_START, BODY_AT_END };

/* False if the frame is damaged, of another type, or has a body larger than *body_bytes. */
bool frame_receive(enum frame_type type, void *head, size_t head_bytes, void *body,
                   size_t *body_bytes, enum body_place place);

/* Continues a CRC-32, which starts from 0. */
uint32_t frame_crc(uint32_t crc, const void *data, size_t length);

#endif
