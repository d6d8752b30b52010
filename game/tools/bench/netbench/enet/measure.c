// Takes package netbench's measurements for ENet, with its default settings:
// reliable 64-byte messages from one thread to another, over UDP on 127.0.0.1.
//
//   measure throughput MESSAGES BATCH   as fast as they go, BATCH to a flush
//   measure game SECONDS                as many as go when both ends work 60 times a second
//   measure delay LOSS% SECONDS         one in each of 60 frames a second, through a
//                                       relay that adds 50 ms and the loss each way
#include <arpa/inet.h>
#include <enet/enet.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FRAME_RATE = 60, WARM_UP = 5 * FRAME_RATE, MAX_DELAYS = 3600 * FRAME_RATE, MAX_HELD = 4096 };

typedef struct {
	long long number;
	double sent_at;
	char padding[48];
} message;

static ENetHost *receiver, *sender;
static ENetPeer *peer;
static bool in_frames; // both ends sleep until their next frame, as a game does
static long long sent;
static atomic_llong received;
static atomic_int loss_percent;
static double delays[MAX_DELAYS];

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + t.tv_nsec / 1e9;
}

static void fail(const char *why) {
	fprintf(stderr, "measure: %s\n", why);
	exit(1);
}

static void await_frame(double *due) {
	*due += 1.0 / FRAME_RATE;
	double wait = *due - now();
	if (wait > 0) usleep(wait * 1e6);
}

static void *receive_all(void *unused) {
	// Half a frame out of step with the sender, which is what two machines are on average.
	for (double due = now() + 0.5 / FRAME_RATE;;) {
		ENetEvent event;
		while (enet_host_service(receiver, &event, in_frames ? 0 : 1) > 0) {
			if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
			const message *m = (const message *)event.packet->data;
			if (m->number != received) fail("a message came out of order");
			if (m->number < MAX_DELAYS) delays[m->number] = now() - m->sent_at;
			received++;
			enet_packet_destroy(event.packet);
		}
		if (in_frames) await_frame(&due);
	}
	return unused;
}

// The delay is constant, so one ring of held datagrams serves both directions.
static void *relay_all(void *socket_number) {
	static struct { double due; struct sockaddr_in to; ssize_t size; char data[1500]; } held[MAX_HELD];
	int fd = (int)(long)socket_number;
	struct sockaddr_in client = {0}, server = {.sin_family = AF_INET, .sin_port = htons(receiver->address.port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
	unsigned seed = 1;
	for (unsigned first = 0, next = 0;;) {
		for (; first != next && held[first % MAX_HELD].due <= now(); first++) {
			__typeof__(&held[0]) d = &held[first % MAX_HELD];
			sendto(fd, d->data, d->size, 0, (struct sockaddr *)&d->to, sizeof d->to);
		}
		if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 1) <= 0) continue;
		__typeof__(&held[0]) d = &held[next % MAX_HELD];
		struct sockaddr_in from;
		d->size = recvfrom(fd, d->data, sizeof d->data, 0, (struct sockaddr *)&from, &(socklen_t){sizeof from});
		bool from_server = from.sin_port == server.sin_port;
		if (!from_server) client = from;
		d->to = from_server ? client : server;
		d->due = now() + 0.05;
		if (d->size > 0 && rand_r(&seed) % 100 >= loss_percent && next - first < MAX_HELD - 1) next++;
	}
	return NULL;
}

static enet_uint16 start_relay(void) {
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	if (bind(fd, (struct sockaddr *)&at, sizeof at) || getsockname(fd, (struct sockaddr *)&at, &(socklen_t){sizeof at})) fail("cannot open the relay");
	pthread_create(&(pthread_t){0}, NULL, relay_all, (void *)(long)fd);
	return ntohs(at.sin_port);
}

static void connect_ends(bool through_relay) {
	ENetAddress address = {.host = htonl(INADDR_LOOPBACK)};
	if (enet_initialize()) fail("cannot start ENet");
	receiver = enet_host_create(&address, 1, 1, 0, 0);
	sender = enet_host_create(&address, 1, 1, 0, 0);
	if (!receiver || !sender) fail("cannot open a socket");
	address.port = through_relay ? start_relay() : receiver->address.port;
	pthread_create(&(pthread_t){0}, NULL, receive_all, NULL);
	peer = enet_host_connect(sender, &address, 1, 0);
	ENetEvent event;
	if (enet_host_service(sender, &event, 5000) <= 0 || event.type != ENET_EVENT_TYPE_CONNECT) fail("cannot connect");
}

static void send_one(void) {
	message m = {.number = sent++, .sent_at = now()};
	enet_peer_send(peer, 0, enet_packet_create(&m, sizeof m, ENET_PACKET_FLAG_RELIABLE));
}

// service reports whether the connection still stands.
static bool service(unsigned wait_ms) {
	ENetEvent event;
	return enet_host_service(sender, &event, wait_ms) <= 0 || event.type != ENET_EVENT_TYPE_DISCONNECT;
}

static void throughput(long long total, int batch) {
	connect_ends(false);
	double start = now();
	while (received < total) {
		bool blocked = sent == total || sent - received >= 1024;
		for (int i = 0; !blocked && i < batch && sent < total; i++) send_one();
		if (!service(0)) fail("disconnected");
	}
	printf("ENet  %d a flush: %.0f messages a second\n", batch, total / (now() - start));
}

static void game(double seconds) {
	in_frames = true;
	connect_ends(false);
	double start = now();
	for (double due = start; now() - start < seconds; await_frame(&due)) {
		while (sent - received < 1 << 15) send_one();
		// One call writes one datagram for each peer, so it is repeated until nothing more leaves.
		for (enet_uint32 before = -1; before != sender->totalSentPackets;) {
			before = sender->totalSentPackets;
			if (!service(0)) fail("disconnected");
		}
	}
	printf("ENet  a game at 60 Hz: %.0f messages a second\n", received / (now() - start));
}

static int by_value(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

static void delay(int loss, int seconds) {
	long long total = WARM_UP + (long long)seconds * FRAME_RATE;
	if (seconds < 1 || total > MAX_DELAYS) fail("measure for 1 to 3,595 seconds");
	in_frames = true;
	connect_ends(true);
	bool connected = true;
	for (double due = now(); connected && received < total; await_frame(&due)) {
		if (sent == WARM_UP) {
			loss_percent = loss;
			sender->totalSentData = 0;
		}
		if (sent < total) send_one();
		connected = service(0);
	}
	long long count = received - WARM_UP;
	if (count < 1) fail("nothing arrived");
	double *measured = delays + WARM_UP;
	qsort(measured, count, sizeof *measured, by_value);
	printf("ENet  %d%% loss, a game at 60 Hz: p50 %.0f ms, p99 %.0f ms, %.0f B a message, %lld of %lld delivered%s\n", loss, 1000 * measured[count / 2],
		1000 * measured[count * 99 / 100], (double)sender->totalSentData / (sent - WARM_UP), count, total - WARM_UP, connected ? "" : ", disconnected");
}

int main(int argc, char **argv) {
	if (argc == 4 && !strcmp(argv[1], "throughput") && atoi(argv[3]) > 0) throughput(atoll(argv[2]), atoi(argv[3]));
	else if (argc == 3 && !strcmp(argv[1], "game")) game(atof(argv[2]));
	else if (argc == 4 && !strcmp(argv[1], "delay")) delay(atoi(argv[2]), atoi(argv[3]));
	else fail("use: throughput MESSAGES BATCH, game SECONDS, or delay LOSS% SECONDS");
}
